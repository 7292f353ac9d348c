<page xmlns:sql="http://apache.org/cocoon/SQL/2.0">
  <sql:execute-query>
    <sql:query isupdate="true">create table if not exists soak (id integer primary key, version integer)</sql:query>
  </sql:execute-query>
  <sql:execute-query>
    <sql:query isupdate="true">replace into soak values (1, <sql:substitute-value sql:name="version"/>)</sql:query>
  </sql:execute-query>
</page>
