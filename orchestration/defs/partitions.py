"""One partition per site."""

import dagster as dg

PARTITIONS_NAME = "sites"
PARTITION_TAG = "dagster/partition"

site_partitions = dg.DynamicPartitionsDefinition(name=PARTITIONS_NAME)
