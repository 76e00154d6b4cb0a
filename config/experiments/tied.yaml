title: Partial label ranking on the 16 tied sets
datasets: [tied]
methods: [RankingEnsemble, PairwiseForest, PairwiseComparison]
repeats: 1
folds: 5
