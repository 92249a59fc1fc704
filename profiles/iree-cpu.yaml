dialect: linalg
filters_last: true
equal_groups: loop
prices: {op: 1}
