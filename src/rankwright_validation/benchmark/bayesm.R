# Fits hierarchical Bayes to choices, with one normal component and bayesm's default priors.
#
# The arguments are:
#   1. A file with a row for each option shown: the person, 1 if it was chosen, then its design row.
#   2. The number of options in a task.
#   3. The output file. It gets the later half of the kept draws, as person x coefficient x draw.
#   4. The number of draws.
#   5. The seed.
# The last thing printed is the sampler's CPU seconds.

arguments <- commandArgs(trailingOnly = TRUE)
options <- unname(as.matrix(read.table(arguments[1])))
n_shown <- as.integer(arguments[2])
n_draws <- as.integer(arguments[4])
set.seed(as.integer(arguments[5]))

choices_of <- function(person) {
  rows <- options[options[, 1] == person, , drop = FALSE]
  list(y = max.col(matrix(rows[, 2], ncol = n_shown, byrow = TRUE)), X = rows[, -(1:2), drop = FALSE])
}
people <- lapply(sort(unique(options[, 1])), choices_of)

times <- system.time(
  fit <- bayesm::rhierMnlRwMixture(
    Data = list(p = n_shown, lgtdata = people),
    Prior = list(ncomp = 1),
    Mcmc = list(R = n_draws, keep = max(n_draws %/% 2000, 1), nprint = 0)
  )
)
n_kept <- dim(fit$betadraw)[3]
writeBin(as.vector(fit$betadraw[, , (n_kept %/% 2 + 1):n_kept]), arguments[3])
cat("\n", times[["user.self"]] + times[["sys.self"]], "\n")
