$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
properties:
  seed: {type: integer, minimum: 0}
  replicates: {type: integer, minimum: 1, maximum: 1000}
  sushi: &optional_text {type: [string, "null"]}
  sushi_url: {type: string, pattern: "^https?://"}
  kebi: *optional_text
  downloads: {type: string}
  ordering:
    type: object
    additionalProperties: false
    properties:
      # The names allowed under `methods` and `datasets` come from the registry.
      methods: {type: [array, "null"], minItems: 1, uniqueItems: true}
      draws: &draws {type: integer, minimum: 1, maximum: 100}
      noise_draws: *draws
      ties: {enum: [codes, mean]}
      sushi_sample: {enum: [early, all]}
      n_attributes:
        <<: &list {type: array, minItems: 1, uniqueItems: true}
        items: {type: integer, minimum: 1, maximum: 12}
      n_values: {<<: *list, items: {type: integer, minimum: 2, maximum: 20}}
      n_weight_sets: {type: integer, minimum: 1}
      lengths: {<<: *list, items: {type: integer, minimum: 2, maximum: 100}}
      n_orders: {<<: *list, items: {type: integer, minimum: 2}}
      noise_levels:
        type: array
        uniqueItems: true
        items: {type: number, exclusiveMinimum: 0, maximum: 1}
  label_ranking:
    type: object
    additionalProperties: false
    properties:
      methods: {type: [array, "null"], minItems: 1, uniqueItems: true}
      datasets: {type: [array, "null"], minItems: 1, uniqueItems: true}
      missing: {<<: *list, items: {type: number, minimum: 0, maximum: 0.9}}
      folds: {type: integer, minimum: 2, maximum: 100}
      repeats: {type: integer, minimum: 2, maximum: 100}
      reading: {enum: [slides, ranks]}
      board: {enum: [4x4, 3x3, 2x2]}
      intercept: {type: boolean}
      n_clusters: {type: integer, minimum: 1}
      svm_rows: {type: integer, minimum: 10}
  surveys:
    type: object
    propertyNames: {pattern: "^[A-Za-z0-9_-]+$"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [file]
      # The other keys come from rankwright.options.
      properties:
        file: {type: string}
  experiments:
    type: object
    propertyNames: {pattern: "^[A-Za-z0-9_-]+$"}
    # An experiment's file, or its keys, which rankwright.studies.keys checks.
    additionalProperties: {type: [object, string]}
  power:
    type: object
    propertyNames: {pattern: "^[A-Za-z0-9_-]+$"}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [design]
      properties:
        design: {type: string}
        effects: {type: string}
        pilot: {type: string}
        sizes: {<<: *list, items: {type: integer, minimum: 10, maximum: 20000}}
        answer: {enum: [rank, best, best-worst, null]}
        encoding: *optional_text
  calibration:
    type: object
    additionalProperties: false
    properties:
      runs: {type: integer, minimum: 2}
  benchmark:
    type: object
    additionalProperties: false
    properties:
      jobs: {<<: *list, items: {enum: [speed, scaling, accuracy, individuals, commands, replication]}}
      python: {type: string}
      rscript: {type: string}
      maxdiff: *optional_text
      conjoint: *optional_text
      baseline: *optional_text
      most_rankings: {type: integer, minimum: 10000}
