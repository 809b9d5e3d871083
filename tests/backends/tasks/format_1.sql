-- A store in format 1. Every later release must open it: never edit this file.
CREATE TABLE tasks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  title TEXT NOT NULL,
  description TEXT,
  status TEXT NOT NULL,
  priority TEXT NOT NULL,
  assignee TEXT,
  assignee_key TEXT NOT NULL,
  due_date TEXT,
  created_at TEXT NOT NULL,
  created_by TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  updated_by TEXT NOT NULL);
CREATE INDEX tasks_by_id ON tasks (id);
CREATE INDEX tasks_by_status ON tasks (status);
CREATE INDEX tasks_by_assignee ON tasks (assignee_key);
CREATE INDEX tasks_by_assignee_and_status ON tasks (assignee_key, status);

CREATE TABLE task_counts (
  assignee_key TEXT NOT NULL,
  status TEXT NOT NULL,
  tasks INTEGER NOT NULL,
  PRIMARY KEY (assignee_key, status)) WITHOUT ROWID;
CREATE TRIGGER task_added AFTER INSERT ON tasks BEGIN
  INSERT INTO task_counts VALUES (new.assignee_key, new.status, 1)
    ON CONFLICT DO UPDATE SET tasks = tasks + 1;
END;
CREATE TRIGGER task_changed AFTER UPDATE OF assignee_key, status ON tasks BEGIN
  INSERT INTO task_counts VALUES (old.assignee_key, old.status, -1), (new.assignee_key, new.status, 1)
    ON CONFLICT DO UPDATE SET tasks = tasks + excluded.tasks;
END;
CREATE TRIGGER task_deleted AFTER DELETE ON tasks BEGIN
  UPDATE task_counts SET tasks = tasks - 1
    WHERE assignee_key = old.assignee_key AND status = old.status;
END;
INSERT INTO tasks VALUES (7, 'Order jute bags', 'Two hundred', 'in_progress', 'high', 'Inès', 'ines',
  '2027-02-01', '2027-01-02T09:00:00.000Z', 'ann', '2027-01-03T10:30:00.000Z', 'bob');
PRAGMA user_version = 1;
