from pca_lens.cli import main

main()
