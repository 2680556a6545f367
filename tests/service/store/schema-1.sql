-- The tables of schema 1, as SQLite has them. Stores like this must always open.

CREATE TABLE instance (
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    CONSTRAINT pk_instance PRIMARY KEY (name)
);

CREATE TABLE contents (
    id TEXT NOT NULL,
    size BIGINT NOT NULL,
    CONSTRAINT pk_contents PRIMARY KEY (id)
);

CREATE TABLE rooms (
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    join_key TEXT NOT NULL,
    code TEXT NOT NULL,
    closed BOOLEAN NOT NULL,
    created DOUBLE NOT NULL,
    CONSTRAINT pk_rooms PRIMARY KEY (id),
    CONSTRAINT uq_rooms_code UNIQUE (code)
);

CREATE TABLE failures (
    address TEXT NOT NULL,
    what TEXT NOT NULL,
    time DOUBLE NOT NULL
);

CREATE INDEX ix_failures_address_what ON failures (address, what);

CREATE TABLE chunks (
    content TEXT NOT NULL,
    position INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    CONSTRAINT pk_chunks PRIMARY KEY (content, position),
    CONSTRAINT fk_chunks_content FOREIGN KEY(content) REFERENCES contents (id) ON DELETE CASCADE
);

CREATE TABLE members (
    room TEXT NOT NULL,
    person TEXT NOT NULL,
    name TEXT NOT NULL,
    removed BOOLEAN NOT NULL,
    joined DOUBLE NOT NULL,
    CONSTRAINT pk_members PRIMARY KEY (room, person),
    CONSTRAINT fk_members_room FOREIGN KEY(room) REFERENCES rooms (id) ON DELETE CASCADE
);

CREATE INDEX ix_members_person ON members (person);

CREATE TABLE items (
    id TEXT NOT NULL,
    kind TEXT NOT NULL,
    role TEXT NOT NULL,
    family TEXT NOT NULL,
    version INTEGER NOT NULL,
    origin TEXT NOT NULL,
    owner TEXT NOT NULL,
    room TEXT,
    name TEXT NOT NULL,
    summary TEXT NOT NULL,
    simulated BOOLEAN NOT NULL,
    created DOUBLE NOT NULL,
    CONSTRAINT pk_items PRIMARY KEY (id),
    CONSTRAINT uq_items_family_version UNIQUE (family, version),
    CONSTRAINT fk_items_room FOREIGN KEY(room) REFERENCES rooms (id)
);

CREATE INDEX ix_items_room ON items (room);

CREATE INDEX ix_items_owner ON items (owner);

CREATE TABLE parts (
    item TEXT NOT NULL,
    name TEXT NOT NULL,
    position INTEGER NOT NULL,
    content TEXT NOT NULL,
    CONSTRAINT pk_parts PRIMARY KEY (item, name, position),
    CONSTRAINT fk_parts_item FOREIGN KEY(item) REFERENCES items (id) ON DELETE CASCADE,
    CONSTRAINT fk_parts_content FOREIGN KEY(content) REFERENCES contents (id)
);

CREATE INDEX ix_parts_content ON parts (content);

CREATE TABLE contributions (
    room TEXT NOT NULL,
    number INTEGER NOT NULL,
    item TEXT NOT NULL,
    removal INTEGER,
    CONSTRAINT pk_contributions PRIMARY KEY (room, number),
    CONSTRAINT fk_contributions_room FOREIGN KEY(room) REFERENCES rooms (id) ON DELETE CASCADE,
    CONSTRAINT fk_contributions_item FOREIGN KEY(item) REFERENCES items (id) ON DELETE CASCADE
);

CREATE INDEX ix_contributions_item ON contributions (item);

CREATE TABLE unknowns (
    item TEXT NOT NULL,
    source TEXT NOT NULL,
    revealed BOOLEAN NOT NULL,
    CONSTRAINT pk_unknowns PRIMARY KEY (item),
    CONSTRAINT fk_unknowns_item FOREIGN KEY(item) REFERENCES items (id) ON DELETE CASCADE
);

CREATE INDEX ix_unknowns_source ON unknowns (source);

CREATE TABLE answers (
    item TEXT NOT NULL,
    person TEXT NOT NULL,
    sample TEXT NOT NULL,
    answer TEXT NOT NULL,
    created DOUBLE NOT NULL,
    CONSTRAINT pk_answers PRIMARY KEY (item, person, sample),
    CONSTRAINT fk_answers_item FOREIGN KEY(item) REFERENCES unknowns (item) ON DELETE CASCADE
);
