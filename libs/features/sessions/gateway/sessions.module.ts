import { SavedFolders, TransitBlobs } from '@muster/blobs';
import { Bus } from '@muster/bus';
import { Db, Policies } from '@muster/db';
import { LostRights, PeopleModule } from '@muster/features/people/gateway';
import { CopyCleaner, WorkspacesModule } from '@muster/features/workspaces/gateway';
import { Idempotency, Streams, WorkingCopies } from '@muster/gateway-kit';
import { LOGGER, provide, Tracing } from '@muster/service-kit';
import { Module } from '@nestjs/common';
import { AttachmentsController } from './attachments.controller.ts';
import { AttachmentsService } from './attachments.service.ts';
import { ChangesController } from './changes.controller.ts';
import { ChangesService } from './changes.service.ts';
import { CommandsController } from './commands.controller.ts';
import { FilesController } from './files.controller.ts';
import { FilesService } from './files.service.ts';
import { ForksController } from './forks.controller.ts';
import { ForksService } from './forks.service.ts';
import { SessionHooks, TurnHooks } from './hooks.ts';
import { SavedFilesController } from './saved-files.controller.ts';
import { SavedFilesService } from './saved-files.service.ts';
import { SessionsController } from './sessions.controller.ts';
import { SessionsService } from './sessions.service.ts';
import { TurnsController } from './turns.controller.ts';
import { TurnsService } from './turns.service.ts';

@Module({
  imports: [PeopleModule, WorkspacesModule],
  controllers: [
    AttachmentsController,
    ChangesController,
    CommandsController,
    FilesController,
    ForksController,
    SavedFilesController,
    SessionsController,
    TurnsController,
  ],
  providers: [
    SessionHooks,
    TurnHooks,
    provide(AttachmentsService, [Db, Policies, Idempotency, WorkingCopies, TransitBlobs, SavedFolders]),
    provide(ChangesService, [Db, Bus, Policies, WorkingCopies]),
    provide(FilesService, [Policies, WorkingCopies]),
    provide(ForksService, [Db, WorkingCopies, Idempotency, SessionHooks]),
    provide(SavedFilesService, [Db, Policies, SavedFolders]),
    provide(SessionsService, [
      Db,
      CopyCleaner,
      WorkingCopies,
      Policies,
      LostRights,
      Streams,
      Idempotency,
      SessionHooks,
      Bus,
    ]),
    provide(TurnsService, [Db, Bus, Idempotency, Policies, TurnHooks, Tracing, LOGGER]),
  ],
  exports: [AttachmentsService, SavedFilesService, SessionHooks, TurnHooks],
})
export class SessionsModule {}
