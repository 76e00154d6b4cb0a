"""Each replicated paper has a folder here, with its data, open choices, tables and claims."""
