# The figures of a paper. Each is made again only when its data or this file changes.

CLUSTERREEL ?= clusterreel
DATA := course/data/commutes.csv

figures: outputs/result.pdf outputs/convergence.pdf

# The file's name says what to show: result, convergence or a chapter.
outputs/%.pdf: $(DATA) Makefile
	$(CLUSTERREEL) figure kmeans $< -k 3 --scale standard --show $* \
		--figure-size 85x60mm --font-size 8 -o $@

.PHONY: figures
