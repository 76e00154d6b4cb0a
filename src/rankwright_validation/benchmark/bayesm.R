# Hierarchical Bayes for choices, with one normal component and bayesm's default priors.
# Arguments: the options (a person, 1 if it was chosen, then its design row), their number in a
# task, the answer's file, the number of draws and a seed. The answer is the later half of the draws
# kept, as person x coefficient x draw doubles. The last thing printed is the sampler's CPU seconds.

arguments <- commandArgs(trailingOnly = TRUE)
options <- unname(as.matrix(read.table(arguments[1])))
n_shown <- as.integer(arguments[2])
set.seed(as.integer(arguments[5]))

choices_of <- function(person) {
  own <- options[options[, 1] == person, , drop = FALSE]
  list(y = max.col(matrix(own[, 2], ncol = n_shown, byrow = TRUE)), X = own[, -(1:2), drop = FALSE])
}
people <- lapply(sort(unique(options[, 1])), choices_of)

times <- system.time(
  fit <- bayesm::rhierMnlRwMixture(
    Data = list(p = n_shown, lgtdata = people),
    Prior = list(ncomp = 1),
    Mcmc = list(R = as.integer(arguments[4]), keep = 10, nprint = 0)
  )
)
n_kept <- dim(fit$betadraw)[3]
writeBin(as.vector(fit$betadraw[, , (n_kept %/% 2 + 1):n_kept]), arguments[3])
cat("\n", times[["user.self"]] + times[["sys.self"]], "\n")
