version: "2"

linters:
  default: standard
  enable: [gocritic, lll]
  settings:
    gocritic:
      # The header of an if or a switch may declare, but may not hide a call for its effect.
      disable-all: true
      enabled-checks: [initClause]
    lll:
      line-length: 120
      tab-width: 4
  exclusions:
    rules:
      # Text goes to writers that keep their first error for one later check.
      - linters: [errcheck]
        text: 'fmt\.Fprint(f|ln)?'

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
