# Writes mixed.json, from the project root: Rscript tests/reference/mixed.R
# tests/analysis/variants/test_mixed_variant.py builds the same two tables from the wine data.
wine <- read.csv("data/wine.csv")
categories <- data.frame(
  cultivar = wine$cultivar,
  strength = ifelse(wine$alcohol > 13, "strong", "light"),
  colour = ifelse(wine$color_intensity > 7, "deep", ifelse(wine$color_intensity > 4, "medium", "pale")),
  stringsAsFactors = TRUE
)
famd <- FactoMineR::FAMD(cbind(wine[c("malic_acid", "ash", "flavanoids", "proline")], categories), graph = FALSE)
mca <- FactoMineR::MCA(categories, graph = FALSE)

summarise <- function(fit, category_coordinates, variables) list(
  eigenvalues = fit$eig[1:5, 1], variance_ratio = fit$eig[1:5, 2] / 100,
  scores = fit$ind$coord[c(1, 70, 178), 1:3], row_cos2 = fit$ind$cos2[c(1, 70, 178), 1:3],
  categories = category_coordinates[, 1:3], variables = variables[, 1:3]
)
reference <- list(
  famd = summarise(famd, famd$quali.var$coord, famd$var$coord),
  mca = summarise(mca, mca$var$coord, mca$var$eta2)
)
writeLines(jsonlite::toJSON(reference, digits = 9), "tests/reference/mixed.json")
