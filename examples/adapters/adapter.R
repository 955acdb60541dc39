# An adapter for `symagg test PROCEDURE -- Rscript adapter.R`, with every procedure.
# Keep the loop at the end, and call your own code in place of these functions. Needs jsonlite.

errors <- function(case) case$predictions - case$y

weigh <- function(losses, case) {
  logs <- log(case$prior) - (losses - min(losses[case$prior > 0])) / case$temperature
  terms <- exp(logs - max(logs))
  terms / sum(terms)
}

# The weights, of any sign and summing to 1, of the shortest mixture of some columns.
# NA if the columns are affinely dependent.
shortest_mixture <- function(columns) {
  if (ncol(columns) == 1) return(1)
  steps <- columns[, -1, drop = FALSE] - columns[, 1]
  shares <- .lm.fit(steps, -columns[, 1], tol = 1e-12)
  if (shares$rank < ncol(steps)) NA else c(1 - sum(shares$coefficients), shares$coefficients)
}

# Moves towards the shortest mixture on a support, dropping each weight that reaches 0 on the way.
descend <- function(residuals, weights, support) {
  shares <- shortest_mixture(residuals[, support, drop = FALSE])
  if (anyNA(shares)) return(weights)
  target <- replace(0 * weights, support, shares)
  if (all(target >= 0)) return(target)
  steps <- ifelse(target < 0, weights / (weights - target), Inf)
  moved <- replace(pmax(weights + min(steps) * (target - weights), 0), which.min(steps), 0)
  descend(residuals, moved, setdiff(support, which.min(steps)))
}

shifted <- function(values) values - max(values)
log_sum <- function(values) log(sum(exp(shifted(values))))

# jsonlite reads "-Inf" among numbers as a number, but makes text of them all for "-Infinity".
read_case <- function(line) jsonlite::fromJSON(gsub('"-Infinity"', '"-Inf"', line, fixed = TRUE))

procedures <- list(
  exponential_weights = function(case) list(weights = weigh(colMeans(errors(case)^2), case)),

  online_weights = function(case) {
    squares <- errors(case)^2
    weights <- squares
    losses <- 0 * case$prior
    for (i in seq_along(case$y)) {
      weights[i, ] <- weigh(losses, case)
      losses <- losses + squares[i, ]
    }
    list(weights = weights, predictions = rowSums(weights * case$predictions))
  },

  # An index counts from 0.
  selection = function(case) list(index = which.min(colMeans(errors(case)^2)) - 1),

  # Wolfe's method: bring in the candidate of steepest descent, for as long as the loss falls.
  least_squares = function(case) {
    residuals <- errors(case)
    loss <- function(weights) sum((residuals %*% weights)^2)
    weights <- replace(numeric(ncol(residuals)), which.min(colSums(residuals^2)), 1)
    repeat {
      steepest <- which.min(crossprod(residuals, residuals %*% weights))
      moved <- descend(residuals, weights, union(which(weights > 0), steepest))
      if (loss(moved) >= loss(weights)) return(list(weights = weights))
      weights <- moved
    }
  },

  aggregate_risk = function(case) list(risk = mean((errors(case) %*% case$weights)^2)),

  softmax = function(case) list(weights = proportions(exp(shifted(case$logits)))),

  log_softmax = function(case) list(log_weights = shifted(case$logits) - log_sum(case$logits)),

  logsumexp = function(case) {
    top <- max(as.numeric(case$logits))
    list(value = if (top == -Inf) top else top + log_sum(case$logits))
  },

  simplex_projection = function(case) {
    point <- shifted(as.numeric(case$point))
    thresholds <- (cumsum(sort(point, decreasing = TRUE)) - 1) / seq_along(point)
    list(weights = pmax(point - max(thresholds), 0))
  },

  # Move weight from the worst candidate in use to the best, as far as the score rises.
  stacking = function(case) {
    densities <- exp(case$log_likelihoods - apply(case$log_likelihoods, 1, max))
    weights <- proportions(rep(1, ncol(densities)))
    for (round in 1:10000) {
      ratios <- densities / drop(densities %*% weights)
      slopes <- colMeans(ratios)
      best <- which.max(slopes)
      worst <- which.min(ifelse(weights > 0, slopes, Inf))
      if (slopes[best] - slopes[worst] < 1e-13) break
      # A damped Newton step along that direction keeps every row's density positive.
      change <- ratios[, best] - ratios[, worst]
      step <- sum(change) / sum(change^2)
      step <- min(step / (1 + step * max(abs(change))), weights[worst])
      weights[c(best, worst)] <- weights[c(best, worst)] + c(step, -step)
    }
    list(weights = weights)
  }
)

input <- file("stdin", "r")
while (length(line <- readLines(input, n = 1)) > 0) {
  case <- read_case(line)
  reply <- tryCatch(
    procedures[[case$procedure]](case),
    error = function(error) list(error = conditionMessage(error))
  )
  # jsonlite writes only four digits unless it is told otherwise.
  cat(jsonlite::toJSON(c(list(id = case$id), reply), auto_unbox = TRUE, digits = I(17)), "\n")
  flush(stdout())
}
