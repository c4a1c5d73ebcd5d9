"""The published extraction methods. A new one is one file and one line here."""

from extractors.registry import Registry

EXTRACTORS = Registry(
    {
        "baseline": "extractors.methods.baseline:Baseline",
        "exalg": "extractors.methods.exalg:Exalg",
        "diff": "extractors.methods.diff:Diff",
        "structure": "extractors.methods.structure:Structure",
        "xpath_classifier": "extractors.methods.xpath_classifier:XPathClassifier",
        "wrap_match": "extractors.methods.wrap_match:WrapMatch",
        "combined": "extractors.methods.combined:Combined",
    }
)
# The first of each is the default. A variant is the constructor's one positional argument.
EXTRACTOR_VARIANTS = {
    "xpath_classifier": (
        *("random_forest", "decision_tree", "logistic_regression", "svm", "neural_network"),
    )
}
SUPERVISED = frozenset({"xpath_classifier"})
