# Usage: Rscript methods.R METHOD FILE. Prints the median seconds of the method on the table.
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[2], stringsAsFactors = TRUE)
X <- as.matrix(Filter(is.numeric, table))

run_method <- switch(arguments[1],
  rrcov = function() rrcov::PcaHubert(X, scale = TRUE),
  vegan = function() vegan::adonis2(dist(scale(X)) ~ kind, table, permutations = 999),
  DESeq2 = function() {
    stabilised <- DESeq2::vst(t(X))
    prcomp(t(stabilised[order(-matrixStats::rowVars(stabilised))[1:500], ]))
  },
  HCPC = function() FactoMineR::HCPC(FactoMineR::PCA(X, graph = FALSE), nb.clust = 3, graph = FALSE),
  FAMD = function() FactoMineR::FAMD(table, graph = FALSE)
)

# The first run also loads the packages, and the median discards it.
cat(median(replicate(3, system.time(run_method())[["elapsed"]])), "\n")
