title: Ordering sushi that nobody in the training data ranked
task: ordering
datasets: [sushi-b]
methods: [PlackettLuce, TR, RankSVM, BoostedTrees]
split: unseen-items
