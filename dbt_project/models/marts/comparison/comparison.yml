version: 2

models:
  - name: int_selection_counts
    description: A clusterer and a selector on a site, with its chosen pages counted against gold.

  - name: int_combinations
    description: A trial, with the names of its methods.

  - name: method_page_counts
    description: A test page in a complete trial, with its pairs counted as in `page_scores`.
    data_tests:
      - has_key:
          name: method_page_counts_key
          arguments:
            columns: [site, trial_id, url]
    columns:
      - name: trial_id
        description: The row of `method_scores`, within the site.
      - name: weight
        description: How many gold pages this one stands for.
      - name: is_chosen
        description: Whether it is in a chosen cluster, and so was given to the extractor.
      - name: is_refused
        description: Whether the extractor then found it to show no object.

  - name: cluster_scores
    description: A site, a clusterer and a selector.
    data_tests:
      - satisfies:
          name: cluster_scores_are_given_exactly_when_complete
          arguments:
            condition: (outcome = 'complete') = (page_precision + page_recall is not null)
    columns:
      - name: variant
        description: The cut, if the clusterer has several.
      - name: page_precision
        description: The share of the chosen clusters' pages that show one object.
      - name: page_recall
        description: The share of the object pages that are in the chosen clusters.
      - name: seconds
        description: Reading and clustering all pages, and weighing the clusters, on one core.

  - name: method_scores
    description: A site and a combination of methods.
    data_tests:
      - satisfies:
          name: method_scores_are_given_exactly_when_complete
          arguments:
            condition: (outcome = 'complete') = (page_recall + pair_f1 is not null)
    columns:
      - name: variant
        description: The cut, the classifier, or both joined by `+`.
      - name: trained_on
        description: For a supervised method, `same site` or `other sites`. It has a row for each.
      - name: pair_f1
        description: Estimated from the test pages, each counted by its weight.
      - name: seconds
        description: The clustering's seconds and `extractor_seconds`.
      - name: extractor_seconds
        description: Fitting, and extracting from the chosen test pages.
      - name: outcome
        description: One of `complete`, `failed` and `timed out`. Only the first has figures.

  - name: method_page_scores
    description: A combination on a test page that shows one object.
    data_tests:
      - satisfies:
          name: method_page_scores_lie_between_0_and_1
          arguments:
            condition: pair_precision between 0 and 1 and pair_recall between 0 and 1

  - name: method_box_plots
    description: The spread of one figure of `method_page_scores`, for a site and a combination.
    columns:
      - name: metric
        description: Either `pair_precision` or `pair_recall`.
