-- Each attempt to answer a message with a model. Local to this machine, and it holds no text.
CREATE TABLE chat_runs (
    message TEXT NOT NULL, episode TEXT NOT NULL,
    prompt INTEGER NOT NULL, completion INTEGER NOT NULL, cost REAL, tools TEXT NOT NULL, deeds TEXT NOT NULL
);
CREATE INDEX chat_runs_by_message ON chat_runs (message);
CREATE INDEX chat_runs_by_episode ON chat_runs (episode);
