# These are used under x-content-by-accept, where the linter does not look.
../openapi.yaml:
  no-unused-components:
    - "#/components/schemas/DeletedMessage"
    - "#/components/schemas/Progress"
    - "#/components/schemas/ScenarioTable"
