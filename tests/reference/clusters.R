# Writes clusters.json with FactoMineR's HCPC. Run from the project directory: Rscript tests/reference/clusters.R
library(FactoMineR)

format_numbers <- function(values) paste0("[", paste(signif(values, 10), collapse = ", "), "]")

run_hcpc <- function(dataset, n_components, n_clusters) {
  X <- Filter(is.numeric, read.csv(file.path("data", paste0(dataset, ".csv"))))
  result <- HCPC(PCA(X, ncp = n_components, graph = FALSE), nb.clust = n_clusters, graph = FALSE, proba = 1)
  clusters <- as.integer(result$data.clust[rownames(X), "clust"])
  sprintf(
    ' {"dataset": "%s", "n_components": %d, "n_clusters": %d,\n  "clusters": "%s",\n  "inertia_gains": %s,\n  "first_row_v_tests": %s}',
    dataset, n_components, n_clusters, paste(clusters, collapse = ""),
    format_numbers(result$call$t$inert.gain[1:5]),
    format_numbers(result$desc.var$quanti[[clusters[1]]][names(X)[1:4], "v.test"])
  )
}

cases <- expand.grid(dataset = c("iris", "wine", "breast-cancer"), n_components = c(2, 4), n_clusters = c(2, 3, 5, 8),
                     stringsAsFactors = FALSE)
entries <- mapply(run_hcpc, cases$dataset, cases$n_components, cases$n_clusters)
writeLines(c("[", paste(entries, collapse = ",\n"), "]"), "tests/reference/clusters.json")
