"""What the language model meets in use, from which its importance matrix is measured."""

import torch
from PIL import Image
from torch import Tensor

from firstsight.bundle.manifest import Template
from firstsight.samples import PHOTOS
from firstsight.vision import prepare
from firstsight.vision.frame import decode
from firstsight_export.to_gguf import Language
from firstsight_export.tower import Tower

# Most are not true of the photos. Only the kind of words matters.
_EXCHANGES = (
    ("Describe the image briefly.", " The cup is on a red saucer, with a spoon beside it."),
    ("What is the cat doing?", " The cat is lying on a bed and looking at the camera."),
    ("Is the cat lying down?", " Yes"),
    ("What kind of place is this?", " This looks like a kitchen in a small restaurant."),
    ("Is this a city street?", " No"),
    ("What is the person wearing?", " The person is wearing a blue jacket and a black helmet."),
    ("What are the people doing?", " The people are playing tennis in a park."),
    ("Are the people sitting at a table?", " No"),
    ("What color is the chair?", " The chair is brown and white."),
    ("What is this?", " It might be a box of cereal on a wooden shelf."),
    ("Is the pizza topped with cheese?", " Yes"),
    ("What is this made of?", " It is made of glass and metal."),
)


@torch.no_grad()
def sequences(language: Language, template: Template) -> list[Tensor]:
    """For each sample photo: the embeddings of its prompt, and of a share of the exchanges."""
    checkpoint = language.checkpoint
    model = checkpoint.without_layers()
    tower, connector, made = Tower(checkpoint, model), checkpoint.connector(model), []
    for number, photo in enumerate(PHOTOS):
        pixels = prepare.pixels(decode(photo).image, (checkpoint.image_px,) * 2, Image.Resampling.LANCZOS)
        tokens: list[int] = []
        for request, answer in _EXCHANGES[number :: len(PHOTOS)]:
            pieces = (template.after_image, True), (request, False), (template.after_request, True), (answer, False)
            tokens += [token for piece in pieces for token in checkpoint.tokenize(*piece)]
        before = language.embedded(checkpoint.tokenize(template.before_image, control=True))
        made.append(torch.cat([before, connector(tower(torch.tensor(pixels))), language.embedded(tokens)]))
    return made
