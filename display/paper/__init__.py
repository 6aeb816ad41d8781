"""Files to print or to keep: charts, and the page of seat markers."""
