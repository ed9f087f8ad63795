"""Specs that are imported, and not edited, do real work."""

import pytest

from upstreams.client import connect
from upstreams.documents import import_specs
from upstreams.jobs import JOBS


@pytest.mark.anyio
@pytest.mark.parametrize("name", JOBS)
async def test_an_import_does_its_job(name, document, toolspec, tmp_path):
    job, specs = JOBS[name], tmp_path / "specs"
    with job.start_server() as upstream:
        import_specs(toolspec, document, upstream.url, specs)
        async with connect([toolspec, "serve", specs], job.variables(upstream)) as api:
            await job.run(api, upstream)
