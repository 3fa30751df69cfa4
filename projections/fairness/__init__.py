"""Whether anyone's dice are out of the ordinary."""
