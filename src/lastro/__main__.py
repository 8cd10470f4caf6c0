from lastro.cli import main

raise SystemExit(main())
