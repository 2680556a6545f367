"""Results as Plotly figures. They are plain dicts, which are built forty times as fast as `graph_objects`."""
