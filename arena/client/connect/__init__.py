"""`arena connect`: a bot on its author's machine, playing through a gateway."""
