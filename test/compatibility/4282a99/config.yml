namingRules:
  - name: colours
    pattern: '(red|blue)[0-9]'
