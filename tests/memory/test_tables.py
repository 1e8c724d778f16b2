from tars.memory.tables import LOCAL_TABLES, RECORDS


def test_every_table_is_a_kind_of_record_or_is_listed_as_local(space):
    tables = space.ledger.column("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")
    assert sorted(tables) == sorted([*RECORDS, *LOCAL_TABLES])
    for table, shape in RECORDS.items():
        assert set(space.ledger.column("SELECT name FROM pragma_table_info(?)", table)) == set(shape.__struct_fields__)
