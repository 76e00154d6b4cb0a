title: Ordering the first paper's 810 example sets
task: ordering
datasets: [example-sets]
methods: [BayesPoint, PlackettLuce, TR]
split: leave-one-out
