from lxml import html


def page_of(reply, status=200):
    assert reply.status_code == status, reply.text
    return html.fromstring(reply.text)


def texts(page, path):
    return [" ".join(each.text_content().split()) for each in page.xpath(path)]


def words(page):
    return texts(page, "//main")[0]
