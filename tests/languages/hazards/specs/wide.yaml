# Held by value, the first of these would take gigabytes.
toolspec: 1
types:
  Wide0: { properties: { a: Wide1, b: Wide1 } }
  Wide1: { properties: { a: Wide2, b: Wide2 } }
  Wide2: { properties: { a: Wide3, b: Wide3 } }
  Wide3: { properties: { a: Wide4, b: Wide4 } }
  Wide4: { properties: { a: Wide5, b: Wide5 } }
  Wide5: { properties: { a: Wide6, b: Wide6 } }
  Wide6: { properties: { a: Wide7, b: Wide7 } }
  Wide7: { properties: { a: Wide8, b: Wide8 } }
  Wide8: { properties: { a: Wide9, b: Wide9 } }
  Wide9: { properties: { a: Wide10, b: Wide10 } }
  Wide10: { properties: { a: Wide11, b: Wide11 } }
  Wide11: { properties: { a: Wide12, b: Wide12 } }
  Wide12: { properties: { a: Wide13, b: Wide13 } }
  Wide13: { properties: { a: Wide14, b: Wide14 } }
  Wide14: { properties: { a: Wide15, b: Wide15 } }
  Wide15: { properties: { a: Wide16, b: Wide16 } }
  Wide16: { properties: { a: Wide17, b: Wide17 } }
  Wide17: { properties: { a: Wide18, b: Wide18 } }
  Wide18: { properties: { a: Wide19, b: Wide19 } }
  Wide19: { properties: { a: Wide20, b: Wide20 } }
  Wide20: { properties: { a: Wide21, b: Wide21 } }
  Wide21: { properties: { a: Wide22, b: Wide22 } }
  Wide22: { properties: { a: Wide23, b: Wide23 } }
  Wide23: { properties: { a: Wide24, b: Wide24 } }
  Wide24: { properties: { a: Wide25, b: Wide25 } }
  Wide25: { properties: { a: Wide26, b: Wide26 } }
  Wide26: { properties: { a: Wide27, b: Wide27 } }
  Wide27: { properties: { a: Wide28, b: Wide28 } }
  Wide28: { properties: { a: Wide29, b: Wide29 } }
  Wide29: { properties: { a: Wide30, b: Wide30 } }
  Wide30: { properties: { leaf: integer } }
