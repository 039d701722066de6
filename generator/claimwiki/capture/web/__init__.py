"""Getting bytes from the web: the guard, connections, manners, and the ways past a bad page."""
