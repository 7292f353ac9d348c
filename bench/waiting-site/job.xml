<job xmlns="urn:imago:bench"/>
