# Writes multivariate.json. Usage, in this directory: Rscript multivariate.R
# Needs the packages psych, GPArotation, pls, FactoMineR and jsonlite.
suppressMessages({library(psych); library(pls)})
to_matrix <- function(x) unname(unclass(as.matrix(x)))
wine <- read.csv("../../data/wine.csv")
features <- wine[names(wine) != "cultivar"]
reference <- list()

unrotated <- principal(features, 3, rotate = "none")$loadings
oblimin <- GPArotation::oblimin(unrotated, normalize = TRUE, eps = 1e-7)
reference$pattern <- list(
  varimax = to_matrix(varimax(unrotated, eps = 1e-14)$loadings),
  oblimin = to_matrix(oblimin$loadings),
  promax = to_matrix(promax(unrotated)$loadings))
reference$oblimin_correlations <- to_matrix(oblimin$Phi)
reference$communalities <- unname(rowSums(unrotated^2))

bartlett <- cortest.bartlett(cor(features[1:20, 1:4]), 20)
reference$kmo <- KMO(features)$MSA
reference$feature_kmo <- unname(KMO(features)$MSAi)
reference$bartlett_20_rows_4_features <- c(bartlett$chisq, bartlett$df, bartlett$p.value)

incomplete <- features
incomplete[(row(features) + 3 * col(features)) %% 11 == 0] <- NA
pairwise <- principal(incomplete, 3, rotate = "none")
reference$pairwise <- list(
  eigenvalues = pairwise$values, loadings = to_matrix(pairwise$loadings), kmo = KMO(incomplete)$MSA)

supplementary <- FactoMineR::PCA(cbind(features, cultivar = factor(wine$cultivar)), ncp = 3,
  quanti.sup = 1, quali.sup = 14, graph = FALSE)
reference$supplementary <- list(
  loadings = to_matrix(supplementary$var$coord), correlations = to_matrix(supplementary$quanti.sup$cor),
  centroids = to_matrix(supplementary$quali.sup$coord), v_tests = to_matrix(supplementary$quali.sup$v.test))

regression <- pcr(alcohol ~ ., 6, data = features[1:60, ], scale = TRUE, validation = "LOO")
reference$regression <- list(
  rmse_cv = unname(RMSEP(regression, "CV")$val[1, 1, ]),
  rmse_training = unname(RMSEP(regression, "train")$val[1, 1, ]),
  cross_validated = unname(regression$validation$pred[1:5, 1, 3]),
  predictions = unname(predict(regression, features[61:65, ], ncomp = 3)[, 1, 1]))

jsonlite::write_json(reference, "multivariate.json", auto_unbox = TRUE, digits = 9)
