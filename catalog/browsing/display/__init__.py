"""The parts that several pages show: names, links, marked matches and charts."""
