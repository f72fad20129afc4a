"""Two relaxations of the games that have no cells and build in any suit.

Each allows every real move and has far fewer positions. So a position that is lost in an easier
game is lost in the real one, while a win there proves nothing.
"""
