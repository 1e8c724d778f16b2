from tars.memory.sifting import Sieve, sift
from tars.tools.specs import Graph, Relate


def test_the_graph_knows_the_user_by_every_name(open_tars, no_models):
    tools = open_tars('[user]\nname = "Ana"\naliases = ["Annie"]\n').open("tars").tools("test")
    tools.space.graph.relate("user", "drinks", "tea")  # as a dialect does, or anyone before the name was set
    assert [each.object for each in tools.graph(Graph("Ana"))[0]] == ["tea"]
    tools.space.graph.relate("Annie", "keeps", "bees")
    tools.relate(Relate("user", "lives in", "Porto"))
    for name in ("user", "Ana"):
        assert {each.object for each in tools.graph(Graph(name))[0]} == {"tea", "bees", "Porto"}
    assert tools.relate(Relate("Ana", "drinks", "tea", end=True)).valid_to


def test_a_memory_is_listed_by_the_words_of_its_title(space):
    memory = space.memories.remember("Uses port 8080", title="Gateway")
    assert sift(space.ledger, Sieve("gateway"), 10) == [memory]
