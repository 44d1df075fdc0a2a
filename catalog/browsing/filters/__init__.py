"""Reading a query string into a filter. `table` lists the parameters, and `filterset` applies them."""
