# Designs choice tasks with AlgDesign. If all part-worths are 0, a design of choices has the same
# information as a linear model with a block for each task, which is what optBlock optimises.
#
# The arguments are the products in a task, the tasks, the CPU seconds to spend, the seed, and each
# attribute's number of levels. It prints the CPU seconds, and then each product's levels from 0.

library(AlgDesign)
arguments <- as.numeric(commandArgs(trailingOnly = TRUE))
shown <- arguments[1]
tasks <- arguments[2]
set.seed(arguments[4])
cpu_seconds <- function() sum(proc.time()[1:2])
started <- cpu_seconds()

candidates <- gen.factorial(arguments[-(1:4)], factors = "all")
terms <- data.frame(model.matrix(~., candidates)[, -1])
log_determinant <- function(rows) {
  task <- rep(seq_len(tasks), each = shown)
  centred <- apply(terms[rows, ], 2, function(column) column - ave(column, task))
  determinant(crossprod(centred))$modulus
}

# Choosing the products first and then blocking them does much better than optBlock alone.
best <- NULL
repeat {
  products <- optFederov(~., terms, shown * tasks)$rows
  chosen <- data.frame(terms[products, ], row.names = NULL)
  rows <- products[optBlock(~., chosen, rep(shown, tasks), nRepeats = 20)$rows]
  if (is.null(best) || log_determinant(rows) > log_determinant(best)) best <- rows
  if (cpu_seconds() - started >= arguments[3]) break
}
cat(cpu_seconds() - started, t(data.matrix(candidates[best, ])) - 1, "\n")
