-- A checklist also says how a document of its kind is told, and which columns a summary gives.
ALTER TABLE checklists RENAME COLUMN columns TO definition;
UPDATE checklists SET definition = json_object(
    'name', name, 'columns', json(definition), 'signs', json_array(), 'key_facts', json_array(), 'is_own', json('true')
);
