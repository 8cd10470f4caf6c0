import pytest

from lastro import Citation

TEXT = "Mariana pagou\nR$ 1.500,00, e Ana pagou 80."


def quoting(words):
    return Citation("note.txt", "1", "line 1", words)


@pytest.mark.parametrize("quote", ["Ana", "pagou R$ 1.500,00", "1.500,00,", "80", TEXT])
def test_whole_words_and_numbers_are_quotes(quote):
    assert quoting(quote).is_quoted_in(TEXT)


@pytest.mark.parametrize("quote", ["ana", "Maria", "500", "500,00", "1.500", "R$ 1", "00", "", " "])
def test_part_of_a_word_or_a_number_is_no_quote(quote):
    assert not quoting(quote).is_quoted_in(TEXT)


def test_a_shortened_quote_is_still_one():
    assert all(quoting(TEXT).shortened(size).is_quoted_in(TEXT) for size in range(7, 60))
    assert quoting(TEXT).shortened(22).quote == "Mariana pagou\nR$ "
