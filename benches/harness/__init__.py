"""Measures toolspec against its peers. `benches/run` installs those and starts this."""
