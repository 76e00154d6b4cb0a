# The defaults. Override any of them with --config or --configfile; see docs/configuration.md.
seed: 1
replicates: 1

sushi: null
sushi_url: https://www.kamishima.net/asset/sushi3-2016.zip
kebi: null
downloads: data/downloads

ordering:
  methods: null
  draws: 20
  noise_draws: 6
  ties: codes
  sushi_sample: early
  n_attributes: [3, 5, 7]
  n_values: [3, 4, 5]
  n_weight_sets: 10
  lengths: [3, 5, 10]
  n_orders: [10, 30, 50]
  noise_levels: [0.01, 0.03, 0.05, 0.1]

label_ranking:
  methods: null
  datasets: null
  missing: [0.0, 0.3, 0.6]
  folds: 5
  repeats: 2
  reading: slides
  board: 4x4
  intercept: true
  n_clusters: 10
  svm_rows: 3000

surveys: {}

experiments: {}

power: {}

calibration:
  runs: 400

benchmark:
  jobs: [speed, scaling, accuracy, individuals, commands]
  python: python3.13
  rscript: Rscript
  maxdiff: null
  conjoint: null
  baseline: null
  most_rankings: 1000000
