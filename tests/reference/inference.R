# Writes inference.json. Usage, in this directory: Rscript inference.R
# Needs Debian's r-cran-vegan, r-cran-gparotation and r-cran-jsonlite.
suppressMessages(library(vegan))
set.seed(1)

# Every sixth wine, on three features that separate the cultivars weakly.
wine <- read.csv("../../data/wine.csv")[seq(1, 178, by = 6), ]
x <- as.matrix(wine[, c("ash", "nonflavanoid_phenols", "proanthocyanins")])
run_permanova <- function(rows) {
  result <- adonis2(x[rows, ] ~ wine$cultivar[rows], method = "euclidean", permutations = 99999)
  list(f = result$F[1], r2 = result$R2[1], p_value = result$`Pr(>F)`[1])
}
dispersion <- betadisper(dist(x), wine$cultivar, type = "centroid", bias.adjust = TRUE)

# Integer formulas give the same loadings in every language.
compute_varimax_criterion <- function(seed) {
  p <- 6 + seed %% 11
  k <- 2 + seed %% 5
  loadings <- matrix(((seq_len(p * k) + seed)^3 %% 1009) / 504.5 - 1, p, k, byrow = TRUE)
  squares <- suppressWarnings(GPArotation::Varimax(loadings, normalize = TRUE))$loadings^2
  squares <- squares / rowSums(squares)
  sum(colMeans(squares^2) - colMeans(squares)^2)
}

jsonlite::write_json(list(
  permanova = run_permanova(TRUE),
  permanova_of_first_two_cultivars = run_permanova(wine$cultivar != "class_2"),
  dispersion_f = anova(dispersion)$`F value`[1],
  varimax_criteria = sapply(0:39, compute_varimax_criterion)
), "inference.json", auto_unbox = TRUE, digits = 10, pretty = TRUE)
