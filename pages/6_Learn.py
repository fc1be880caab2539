"""Short lessons that run the real solvers, and a sandbox."""

from coref_ui import frame
from coref_ui.learn import contents, sandbox

frame.start("Learn")
if lesson := contents.choose():
    lesson.show()
else:
    sandbox.show()
