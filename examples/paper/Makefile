# A paper from a CSV. Change springs.csv, run make, and every figure, table and number follows.

CLUSTERREEL ?= clusterreel
NAMES := calcic@max:calcium,siliceous@max:silica,saline@max:chloride
RUN := kmeans springs.csv -k auto --log all --scale standard --noun spring,springs \
	--cluster-names $(NAMES)
LATEX := pdflatex -interaction=batchmode -halt-on-error -output-directory=outputs paper.tex

outputs/paper.pdf: paper.tex outputs/lesson/numbers.tex outputs/panels.pdf outputs/heatmap.pdf
	$(LATEX)
	bibtex -terse outputs/paper
	$(LATEX)
	$(LATEX)

# clusterreel leaves a file alone if it would not change, and make goes by dates.
outputs/lesson/numbers.tex: springs.csv Makefile
	$(CLUSTERREEL) render $(RUN) --truth bedrock --formats tex -o $(@D)
	touch $@

outputs/panels.pdf: springs.csv Makefile
	$(CLUSTERREEL) figure $(RUN) --show result,silhouette,choose-k,profile --markers \
		--figure-size 175x125mm -o $@

outputs/heatmap.pdf: springs.csv Makefile
	$(CLUSTERREEL) figure $(RUN) --show heatmap --figure-size 85x85mm -o $@

.DELETE_ON_ERROR:
