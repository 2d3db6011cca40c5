import { foldName } from "@sexton/protocol";
import { breachesOf, type Db, readTogether } from "@sexton/sqlite";

/**
 * SQLite compares a full-text index with its table only on a connection that can write. So this indexes the names
 * again in a temporary table, and looks for terms that only one of the two indexes has.
 */
export function checkNameSearch(db: Db): string[] {
  db.$client.function("fold_name", (name) => foldName(String(name)));
  try {
    return readTogether(db, () => {
      db.$client.exec(`
        create virtual table temp.fresh_names using fts5(name, player_id, content='', tokenize='trigram');
        create virtual table temp.fresh_terms using fts5vocab(temp, fresh_names, instance);
        create virtual table temp.stored_terms using fts5vocab(main, player_names, instance);
        insert into temp.fresh_names (rowid, name, player_id)
        select serial, fold_name(name) || '  ', player_id from players
        union all select -id, fold_name(name) || '  ', '' from former_names`);
      return breachesOf(
        db,
        `select distinct iif(player_id is null,
           format('The name search holds player number %d, who is missing', doc),
           format('The name search disagrees with player %s', json_quote(player_id)))
         from (
           select doc from (select * from temp.fresh_terms union all select * from temp.stored_terms)
           group by term, doc, col, offset having count(*) = 1
           union select id from (select * from temp.fresh_names_docsize union all select * from player_names_docsize)
           group by id, sz having count(*) = 1
           union select serial from players where folded_name <> fold_name(name)
           union select -id from former_names where folded_name <> fold_name(name)
         ) left join (select serial, player_id from players union all select -id, player_id from former_names) on serial = doc`,
      );
    });
  } finally {
    for (const table of ["stored_terms", "fresh_terms", "fresh_names"])
      db.$client.exec(`drop table if exists temp.${table}`);
  }
}
