"""The topics of `clusterreel explain`. The topic choose-k is the class ChooseK in choose_k.py."""
