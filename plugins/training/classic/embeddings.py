"""Learn the weights of the `embeddings` expert from rated reviews and a transformer.

Usage: python -m training.classic.embeddings FILE...
"""

import sys

import numpy as np

from opinionkit_plugins.experts.budget import draw
from opinionkit_plugins.experts.embeddings import HEAD_FILE
from opinionkit_plugins.experts.minilm import encode
from opinionkit_plugins.experts.ngrams import Ngrams
from training.classic.lessons import Lessons, ridge, subjectivity_weights

_SAMPLE = 56_000
_THEMES = 32
_THEME_SCALE = 4.0
_SHARPENING = 2.0
"""Ridge regression shrinks its predictions. This spreads them over the scale again."""


def main() -> None:
    lessons = Lessons.read(sys.argv[1:])
    position_of = {sentence.plain: i for i, sentence in enumerate(lessons.sentences)}
    texts = sorted(position_of, key=draw)[:_SAMPLE]
    sample = [position_of[text] for text in texts]
    sentences = [lessons.sentences[i] for i in sample]
    vectors = encode(texts)
    mean = vectors.mean(axis=0)
    vectors -= mean

    # Beyond the transformer's sample, its student `ngrams` teaches.
    student, taught = Ngrams(), lessons.taught[sample]
    guessed = np.array([student.verdict(list(student.phrases(it))) for it in sentences], float)
    guessed = np.nan_to_num(guessed) * np.nanstd(taught) / np.nanstd(guessed)
    rating = ridge(vectors, np.where(np.isnan(taught), guessed, taught), penalty=1.0)
    stars, ruled = lessons.stars[sample], lessons.ruled[sample]
    subjectivity = subjectivity_weights(stars, ruled, vectors, guessed, penalty=10.0)
    # The principal components, as features through which a run learns its own domain.
    themes = np.linalg.svd(vectors, full_matrices=False)[2][:_THEMES].T
    weights = np.column_stack([_SHARPENING * rating, subjectivity, _THEME_SCALE * themes])
    np.savez(HEAD_FILE, mean=mean, weights=weights.astype(np.float32))


if __name__ == "__main__":
    main()
