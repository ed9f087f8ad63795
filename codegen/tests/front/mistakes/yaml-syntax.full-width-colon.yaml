toolspec: 1
tools:
  search:
    title: 搜索
    description：搜索网页
    input: {}
